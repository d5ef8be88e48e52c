# Holds the library to what its releases promised.
