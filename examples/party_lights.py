"""Referee your own frames and react to each round: python examples/party_lights.py VIDEO"""

import sys

import cv2

import referee


def frames(path):
    capture = cv2.VideoCapture(path)
    while (image := capture.read()[1]) is not None:
        yield capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, image


match = referee.Match("rpsls", ["Sam", "Julie"])
for event in referee.watch(frames(sys.argv[1]), match):
    if event.kind == "round":
        played = event.data["round"]
        print("green:" if played["status"] == "scored" else "red:", played["words"])
print("winners:", *match.winners)
