# The Python package, which is whole in the build's python/ folder.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

set(package ${PROJECT_BINARY_DIR}/python/urlsieve)
Python3_add_library(urlsieve_python MODULE WITH_SOABI native.cc)
set_target_properties(urlsieve_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(urlsieve_python
                           PRIVATE URLSIEVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(urlsieve_python PRIVATE urlsieve_common pybind11::headers)
target_link_options(urlsieve_python PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB files CONFIGURE_DEPENDS urlsieve/*.py* urlsieve/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file ${files})
  configure_file(${file} ${package}/ COPYONLY)
endforeach()
configure_file(METADATA.in METADATA @ONLY)

# Only build_backend.py installs these.
set(wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS urlsieve_python DESTINATION urlsieve ${wheel})
install(FILES ${files} DESTINATION urlsieve ${wheel})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/METADATA ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION urlsieve-${PROJECT_VERSION}.dist-info ${wheel})
