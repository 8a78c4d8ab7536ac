# Writes the ready configuration file, for a module at that path.
function(gezi_write_config file module)
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" module "${module}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gezi-provider.cnf.in" "${file}" @ONLY)
endfunction()
