# conda env create -f environment.yml && conda activate fsrepro && make test VENV=
name: fsrepro
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - make
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dask,dev,notebook]
