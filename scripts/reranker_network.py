"""The built-in re-ranker's network in NumPy, for train_reranker.py.

It is the network of crates/learn/src/rerank/network.rs: one hidden layer, with two outputs for each
candidate that see the features directly too. The first is a score in a softmax over the list and
the outcome that no candidate is right. The second is the log odds that the candidate is right.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Counts = NDArray[np.int64]


@dataclass
class Lists:
    """The candidates of many words, one list after another."""

    features: Floats
    # 1 for a word's first translation, less for its others, and 0 for a wrong candidate.
    worth: Floats
    sizes: Counts

    @property
    def starts(self) -> Counts:
        return np.cumsum(self.sizes) - self.sizes

    @staticmethod
    def joined(parts: list["Lists"]) -> "Lists":
        return Lists(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.worth for part in parts]),
            np.concatenate([part.sizes for part in parts]),
        )


@dataclass
class Settings:
    hidden: int = 64
    epochs: int = 6
    batch: int = 64
    learning_rate: float = 0.004
    decay: float = 1e-3
    seed: int = 0


@dataclass
class Network:
    # Each feature's least and greatest value, mean and inverse spread.
    scaling: Floats
    hidden: Floats
    output: Floats
    direct: Floats

    def inputs(self, features: Floats) -> Floats:
        low, high, mean, scale = self.scaling.T
        inputs = np.ones((len(features), len(mean) + 1), dtype=np.float32)
        inputs[:, :-1] = (features.clip(low, high) - mean) * scale
        return inputs

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        units = np.maximum(inputs @ self.hidden, 0)
        return units, units @ self.output + inputs @ self.direct

    def gradients(self, inputs: Floats, worth: Floats, sizes: Counts) -> list[Floats]:
        """Returns the slopes of both outputs' cross-entropy, per word."""
        starts = np.cumsum(sizes) - sizes
        units, raw = self.forward(inputs)
        total = np.repeat(np.add.reduceat(worth, starts), sizes)
        errors = np.empty_like(raw)
        errors[:, 0] = softmax(raw[:, 0], sizes) - worth / np.maximum(total, 1e-6)
        errors[:, 1] = 0.5 * (sigmoid(raw[:, 1]) - (worth > 0))
        errors /= len(sizes)
        back = (errors @ self.output.T) * (units > 0)
        return [inputs.T @ back, units.T @ errors, inputs.T @ errors]


def sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


def softmax(scores: Floats, sizes: Counts) -> Floats:
    """Returns each candidate's share of its list, where a score of 0 stands for no candidate."""
    weights = np.exp(scores.clip(-40, 40))
    totals = np.add.reduceat(weights, np.cumsum(sizes) - sizes)
    shares: Floats = weights / np.repeat(1 + totals, sizes)
    return shares


def train(lists: Lists, settings: Settings) -> Network:
    """Trains by Adam (Kingma and Ba, 2015), with a learning rate that falls to zero."""
    random = np.random.default_rng(settings.seed)
    sample, width = lists.features[::7], lists.features.shape[1] + 1
    # The floor keeps a rare flag from becoming a huge input.
    spread = np.maximum(sample.std(axis=0, dtype=np.float64), 0.02)
    columns = [sample.min(axis=0), sample.max(axis=0), sample.mean(axis=0, dtype=np.float64)]
    network = Network(
        scaling=np.stack([*columns, 1 / spread], axis=1).astype(np.float32),
        hidden=(random.uniform(-1, 1, (width, settings.hidden)) / width**0.5).astype(np.float32),
        output=np.zeros((settings.hidden, 2), dtype=np.float32),
        direct=np.zeros((width, 2), dtype=np.float32),
    )
    network.direct[-1] = -4
    inputs, starts = network.inputs(lists.features), lists.starts
    parts = [network.hidden, network.output, network.direct]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    order = np.concatenate([random.permutation(len(starts)) for _ in range(settings.epochs)])
    batches = np.array_split(order, max(len(order) // settings.batch, 1))
    for step, batch in enumerate(batches, start=1):
        sizes = lists.sizes[batch]
        rows = np.repeat(starts[batch] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        slopes = network.gradients(inputs[rows], lists.worth[rows], sizes)
        rate = settings.learning_rate * (1 - step / len(batches))
        rate *= (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            # The last row of `direct` holds the intercepts, which do not decay.
            decaying = slice(-1 if part is network.direct else None)
            slope[decaying] += settings.decay * part[decaying]
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            part -= rate * mean / (np.sqrt(square) + 1e-6)
            # Subnormal weights would slow every product down.
            part[np.abs(part) < 1e-8] = 0
    return network
