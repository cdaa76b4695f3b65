# All that tools/setup needs, without root:
#   conda env create -f environment.yml && conda activate gale
name: gale
channels:
  - conda-forge
  - nodefaults
dependencies:
  # An old compiler and C library, so that the wheel runs on other systems too.
  - gxx_linux-64=11
  - sysroot_linux-64=2.28
  - cmake>=3.24
  - ninja
  - ccache
  - mpich=4
  - fftw
  - gtest
  - gmock
  - ase
  # The CUDA back end.
  - cuda-version=13.0
  - cuda-nvcc
  - libcufft-dev
  # The examples and amber2gale.
  - python=3.12
  - numpy
  - matplotlib-base
  - parmed
  # tools/wheel.
  - pip
  - scikit-build-core
  - auditwheel
  - patchelf
  - zlib
