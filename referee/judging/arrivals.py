"""The moments at which movement ends, and stays ended: where figures may have been shown."""

from collections import deque

_LEAST = 0.02  # mean grey levels of change: a small hand that opens gives about this
_FALLEN, _CALM = 0.55, 0.45  # of the movement's peak: where it ends, and what it then stays under
_HELD = 0.35  # seconds: the shortest hold
_MOVEMENT = 1.0  # seconds in which its peak is looked for
_MOST = 2000  # moments: a match that is left running must not grow


class Arrivals:
    def __init__(self) -> None:
        self.moments: deque[float] = deque(maxlen=_MOST)
        self.moved = False  # whether anything ever did
        self._recent: deque[tuple[float, float]] = deque()

    def add(self, time: float, change: float) -> None:
        recent, self.moved = self._recent, self.moved or change > _LEAST
        recent.append((time, change))
        while recent[0][0] < time - _MOVEMENT - _HELD:
            recent.popleft()
        peak = max(each for _, each in recent)
        end = max(t for t, each in recent if each >= _FALLEN * peak)
        since = sorted(each for t, each in recent if t > end)
        if peak > _LEAST and time >= end + _HELD and since[len(since) // 2] < _CALM * peak:
            self.moments.append(end)
            recent.clear()
