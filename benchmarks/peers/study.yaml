steps:
  data: {use: load, path: data.csv, id: site, cost: []}
  scaled: {use: normalise, data: data}
  entropy: {use: entropy, data: scaled}
  critic: {use: critic, data: scaled}
  weights: {use: combine, weights: [entropy, critic], method: mean}
  ranking: {use: gra, data: scaled, weights: weights}
  topsis: {use: topsis, data: scaled, weights: weights}
  score: {use: score, data: scaled, weights: weights}
  export: {use: export, data: ranking, path: out/ranking.csv}
  report: {use: report, charts: false}
