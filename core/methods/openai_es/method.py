"""OpenAI ES, as the registry knows it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.method import Example, Metric, Stage
from core.contracts.registry import register, register_kind
from core.methods.deep_ga.method import SeededMethod
from core.methods.openai_es.settings import EsSettings
from core.parameters import Value

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

SAMPLES = Stage("samples", "samples", "scoring mirrored pairs")
TIES = Metric("tied_pairs", "share of pairs that tie", "A pair with equal scores points nowhere.")


class OpenAiEsMethod(SeededMethod):
    name, title, policy = "openai_es", "OpenAI ES", "ascent"
    summary = "Moves one fixed network the way that mirrored pairs of noise point."
    order = 16
    stages, metrics, shows = (SAMPLES,), (TIES,), ("pulls",)
    sections = (EsSettings,)
    presets = (Path(__file__).with_name("presets"),)
    examples = (
        Example(
            "OpenAI ES balances", "A gradient from mirrored noise",
            "Each pair tries a change and its opposite, and pulls the network towards the better.",
            "CartPole-v1",
        ),
    )  # fmt: skip
    exercises: tuple[Mapping[str, Value], ...] = (
        {"openai_es.pairs": 1, "network.convolutions": "small"},
    )

    def create(self, training: "Training") -> "Learner":
        from core.methods.openai_es.learner import OpenAiEs

        return OpenAiEs(training)


register(OpenAiEsMethod())
register_kind(OpenAiEsMethod.policy, "core.methods.openai_es.ascent:Ascent")
