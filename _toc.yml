format: jb-book
root: book/index
parts:
  - caption: Foundations
    numbered: 1
    chapters:
      - file: notebooks/primer
      - file: notebooks/fair_tests
  - caption: Five papers
    numbered: 1
    chapters:
      - file: notebooks/egmpa_svr
      - file: notebooks/lwssa_mlp
      - file: notebooks/issa_bp
      - file: notebooks/acgrime_xgboost
      - file: notebooks/nioa_dprnn
  - caption: Beyond the papers
    numbered: 1
    chapters:
      - file: notebooks/tournament
      - file: notebooks/your_data
  - caption: About
    chapters:
      - file: book/teaching
      - file: book/corrections
      - file: book/contributing
      - file: book/bibliography
  - caption: Reference
    chapters:
      - file: book/commands
      - file: book/parameters
      - file: book/reading_data
      - file: book/api
      - file: book/optimizers
      - file: book/data
      - file: book/limits
      - file: book/speed
