import pandas as pd
from fcmeans import FCM

frame = pd.read_csv("data.csv")
model = FCM(n_clusters=8, max_iter=60, init="k-means++", random_state=0)
model.error = 0  # all 60 iterations, as on our side
model.fit(((frame - frame.min()) / (frame.max() - frame.min())).to_numpy())
pd.DataFrame(model.centers, columns=frame.columns).to_csv("centres.csv", index=False)
