include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clsplice)
install(TARGETS clsplice EXPORT clsplice-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clsplice TYPE INCLUDE)
if(TARGET clsplice-mpi)
  install(TARGETS clsplice-mpi EXPORT clsplice-mpi-targets)
  install(EXPORT clsplice-mpi-targets NAMESPACE clsplice:: DESTINATION ${package_dir})
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    set_target_properties(clsplice-mpi PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()
endif()
if(TARGET clsplice-cli)
  install(TARGETS clsplice-cli EXPORT clsplice-targets)
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(clsplice-cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
  endif()
endif()

install(EXPORT clsplice-targets NAMESPACE clsplice:: DESTINATION ${package_dir})
# Every release serves the programs of all earlier ones, also before 1.0.
write_basic_package_version_file(clsplice-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/clsplice-config.cmake ${PROJECT_BINARY_DIR}/clsplice-config-version.cmake
        DESTINATION ${package_dir})

# By a relative path, so that the installed tree can move.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/clsplice.pc.in clsplice.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clsplice.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "clsplice" CACHE STRING "The maintainer that the package names")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A C++20 library for map, reduce, scan, select, sort, top-k, histograms, merges,\njoins, lists and random fills, and the clsplice command, which builds its kernels\nahead of time.")
  # dpkg-shlibdeps adds what the binaries need; these are what the headers need.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-opencl-dev | opencl-dev, opencl-clhpp-headers")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BUILD_SHARED_LIBS})
  include(CPack)
endif()
