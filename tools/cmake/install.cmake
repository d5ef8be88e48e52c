include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clsplice)
install(TARGETS clsplice EXPORT clsplice-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clsplice TYPE INCLUDE)
install(EXPORT clsplice-targets NAMESPACE clsplice:: DESTINATION ${package_dir})
write_basic_package_version_file(clsplice-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/clsplice-config.cmake ${PROJECT_BINARY_DIR}/clsplice-config-version.cmake
        DESTINATION ${package_dir})
