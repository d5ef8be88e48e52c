add_library(clsplice-mpi algorithms.cpp broadcast.cpp duplicates.cpp exchange.cpp histogram.cpp pipeline.cpp ranks.cpp runs.cpp
  scan.cpp setup.cpp shortcuts.cpp sort.cpp terms.cpp top_k.cpp)
add_library(clsplice::mpi ALIAS clsplice-mpi)
get_target_property(sources clsplice-mpi SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_mpi)
target_link_libraries(clsplice-mpi PUBLIC clsplice::clsplice MPI::MPI_CXX)
set_target_properties(clsplice-mpi PROPERTIES EXPORT_NAME mpi)
clsplice_set_up_library(clsplice-mpi)
