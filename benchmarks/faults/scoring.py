"""The scripted model, and the score of whatever answers in its place."""

import random
from dataclasses import dataclass
from datetime import datetime

from benchmarks.faults.datasets import HEALTHY, Event, Stream

Answers = dict[datetime, str]


@dataclass
class Score:
    """The test situations, those that rules answered, and those that they answered wrongly."""

    situations: int = 0
    answered: int = 0
    wrong: int = 0

    def count(self, event: Event, answer: str | None) -> None:
        """Count a situation. With no answer, it went to the model."""
        self.situations += 1
        if answer:
            self.answered += 1
            self.wrong += answer != event.row.truth

    def __str__(self) -> str:
        if not self.answered:
            return "0%"
        return f"{self.answered / self.situations:.0%} ({self.wrong / self.answered:.1%})"


def diagnoses_of(stream: Stream) -> list[str]:
    return sorted({HEALTHY, *(event.row.truth for event in stream.teaching + stream.test)})


def model_answers(stream: Stream, error_rate: float, rng: random.Random) -> Answers:
    """Return the model's answer at each time. A wrong one is any other, `healthy` included."""
    diagnoses = diagnoses_of(stream)
    answers: Answers = {}
    for event in stream.teaching + stream.test:
        answer = event.row.truth
        if rng.random() < error_rate:
            answer = rng.choice([other for other in diagnoses if other != answer])
        answers[event.at] = answer
    return answers
