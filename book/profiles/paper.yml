# The papers' full protocols on the closest real data, under every reading. With --offline, a value
# that needs a download falls back to the notebook's default.
egmpa_svr:
  runs: 30
  all_readings: true
lwssa_mlp:
  cec2015: official
  runs: 30
  iterations: 2000
  ablation_iterations: 400
  all_readings: true
issa_bp:
  repeats: 200
  resamples: 1000
  all_readings: true
acgrime_xgboost:
  data: flights
  cec2020: official
  runs: 30
  iterations: 5000
  tuning_population: 30
  tuning_iterations: 50
  reruns: 5
  repeats: 20
  fair_repeats: 20
  fair_evals: 40
  all_readings: true
nioa_dprnn:
  reruns: 60
  population: 8
  tuning_iterations: 7
  epochs: 100
  all_readings: true
tournament:
  cec2020: official
  runs: 30
  evaluations: 30000
  bias_runs: 20
  bias_evaluations: 50000
  countries: true
your_data:
  origins: 24
  trials: 6
