steps:
  data: {use: load, path: data.csv}
  scaled: {use: normalise, data: data}
  classes:
    use: fcm
    data: scaled
    clusters: 8
    adapt: false
    fuzziness: 2
    start: random
    tolerance: 0
    max_iterations: 60
  export: {use: export, data: classes.centres, path: centres.csv}
