# Models and their settings are in params.yaml. Commands take only an entry's name, which `prepare` checks.
# DVC merges `vars` with params.yaml, which can therefore leave out any measure that it doesn't use.
vars:
  - qa: {models: {}}
    yes_no: {models: {}}
    roles: {models: {}}
    surprisal: {models: {}}
    signalling_fraction: {models: {}}
    commitment: {models: {}}
    reanalysis: {models: {}}

stages:
  prepare:
    desc: Bring data/ up to date with git, check the studies and params, and write each model stage's inputs with its version.
    cmd: gardenpath stage prepare
    always_changed: true
    deps: [data]
    params:
      - params.yaml:
    outs:
      - results/inputs: {cache: false}

  qa:
    foreach: ${qa.models}
    do:
      cmd: gardenpath stage measure qa ${key}
      deps:
        - results/inputs/qa/${key}.json
      params:
        - qa.models.${key}
      outs:
        - results/measures/qa/${key}:
            persist: true

  yes_no:
    foreach: ${yes_no.models}
    do:
      cmd: gardenpath stage measure yes_no ${key}
      deps:
        - results/inputs/yes_no/${key}.json
      params:
        - yes_no.models.${key}
      outs:
        - results/measures/yes_no/${key}:
            persist: true

  roles:
    foreach: ${roles.models}
    do:
      cmd: gardenpath stage measure roles ${key}
      deps:
        - results/inputs/roles/${key}.json
      params:
        - roles.models.${key}
      outs:
        - results/measures/roles/${key}:
            persist: true

  surprisal:
    foreach: ${surprisal.models}
    do:
      cmd: gardenpath stage measure surprisal ${key}
      deps:
        - results/inputs/surprisal/${key}.json
      params:
        - surprisal.models.${key}
      outs:
        - results/measures/surprisal/${key}:
            persist: true

  signalling_fraction:
    foreach: ${signalling_fraction.models}
    do:
      cmd: gardenpath stage measure signalling_fraction ${key}
      deps:
        - results/inputs/signalling_fraction/${key}.json
      params:
        - signalling_fraction.models.${key}
      outs:
        - results/measures/signalling_fraction/${key}:
            persist: true

  reanalysis:
    foreach: ${reanalysis.models}
    do:
      cmd: gardenpath stage measure reanalysis ${key}
      deps:
        - results/inputs/reanalysis/${key}.json
      params:
        - reanalysis.models.${key}
      outs:
        - results/measures/reanalysis/${key}:
            persist: true

  commitment:
    foreach: ${commitment.models}
    do:
      cmd: gardenpath stage measure commitment ${key}
      deps:
        - results/inputs/commitment/${key}.json
      params:
        - commitment.models.${key}
      outs:
        - results/measures/commitment/${key}:
            persist: true

  own_measures:
    desc: Run any measures that this repo has in its measures/ folder.
    cmd: gardenpath stage own-measures
    deps: [results/inputs/own_measures.json]
    outs:
      - results/measures/own: {persist: true}

  build:
    desc: Load the studies and results, create the views, fit the statistics and write the report.
    cmd: gardenpath stage build
    deps: [data, results/inputs, results/measures]
    params: [analysis]
    # The database, report and exports are not listed: their bytes differ in each build, so dvc.lock would too.
    # `prepare` deletes the metrics when they are out of date. A stage that reads them should depend on that file.
    # Git ignores results/, so these are cached: that is how DVC finds an earlier commit's figures.
    metrics:
      - results/metrics.json: {persist: true}
    plots:
      - results/plots/selectivity.csv: {x: layer, y: selectivity, title: Mean probe selectivity}
      - results/plots/noise_floor.csv: {x: completions, y: noise_floor, title: Noise floor of the signalling fraction}
      - results/plots/npz_against_nps.csv: {template: bar_horizontal, x: t, y: test, title: NP/Z against NP/S}
