#include <clsplice/mpi.hpp>
#include <iostream>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  std::string text = "broadcast";
  clsplice::mpi::broadcast(MPI_COMM_WORLD, text);
  std::cout << text << '\n';
  MPI_Finalize();
}
