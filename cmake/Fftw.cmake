# Finds FFTW, which the host back end's PPPM uses, also by the variables that clusters' modules set.

set(_roots ENV FFTW_ROOT ENV FFTW_HOME ENV FFTW_DIR ENV EBROOTFFTW)
find_path(FFTW_INCLUDE_DIR fftw3.h HINTS ${_roots} PATHS ENV CPATH PATH_SUFFIXES include)
find_library(FFTW_DOUBLE fftw3 HINTS ${_roots} PATHS ENV LIBRARY_PATH PATH_SUFFIXES lib lib64)
find_library(FFTW_FLOAT fftw3f HINTS ${_roots} PATHS ENV LIBRARY_PATH PATH_SUFFIXES lib lib64)
if(NOT FFTW_INCLUDE_DIR OR NOT FFTW_DOUBLE OR NOT FFTW_FLOAT)
  message(FATAL_ERROR "GALE needs FFTW 3 in double and single precision. Load its module, set FFTW_ROOT, "
                      "or use the conda environment of environment.yml.")
endif()
