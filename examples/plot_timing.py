"""Plot who throws early and who late: python examples/plot_timing.py VIDEO OUT.png

Each `# %%` begins a notebook's cell. matplotlib comes with MediaPipe.
"""

# %%
import sys

import matplotlib.pyplot as plt

import referee

match = referee.Match("rpsls", ["Sam", "Julie"])
rounds = [e.data["round"] for e in referee.watch(sys.argv[1], match) if e.kind == "round"]

# %%
figure, axes = plt.subplots(layout="constrained")
for player, marker in zip(match.players, "os", strict=True):
    timed = {n: r["offsets"][player] for n, r in enumerate(rounds, 1) if player in r["offsets"]}
    axes.plot(list(timed), [1000 * late for late in timed.values()], f"{marker}-", label=player)
    print(player, *(f"{1000 * late:+.0f} ms" for late in timed.values()))
axes.axhline(0, color="grey", linewidth=1)
axes.set(xlabel="round", ylabel="ms after the beat", xticks=range(1, len(rounds) + 1))
axes.legend()
figure.savefig(sys.argv[2])
