"""One named recipe for each shipped checkpoint."""

from dataclasses import dataclass, replace

from caesar.model import architecture
from caesar.model.network import Config


@dataclass(frozen=True)
class Recipe:
    model: Config
    epochs: float = 3.0
    batch_size: int = 32
    """Questions in one step, over all processes together."""
    batches_an_update: int = 1
    muon: bool = False
    """Update the weight matrices by Muon, which learns more from few steps than AdamW does."""
    decay_share: float = 1.0
    """Over this last share of the steps the learning rate falls to zero."""
    learning_rate: float = 0.002
    weight_decay: float = 0.05
    warm_up_steps: int = 100
    clip_norm: float = 5.0
    crop_tokens: int = 64
    crop_share: float = 0.6
    """For this first share of the steps each passage is cropped, which halves their cost."""
    precision: str = "auto"
    """`float32`, `bfloat16`, or `auto`: where a CPU is quicker so, bfloat16 for the network and 8
    bits for its frozen transformer."""
    held_out_share: float = 0.05
    scorings: int = 6
    """How many times the held-out articles are scored, for the learning curve."""
    scored_questions: int = 5_000
    """The most held-out questions in one such scoring."""
    keep_best: bool = False
    """Score the starting weights too, and end with whichever weights scored best."""
    seed: int = 0
    selector: str = "align"
    summary_length: int = 500
    retyped_share: float = 0.0
    """Of the rows in a batch, how many are rewritten as people type."""
    removed_share: float = 0.0
    """Of the rows with an answer, how many lose it: for a network that can abstain."""
    rival_share: float = 0.0
    """Of the other rows, how many gain a sentence like the answer's about somebody else, if their
    question names someone."""
    transformer: str = ""
    """For a network that has one: the hub name or folder of the BERT that fills it."""
    warm_start: str = ""
    """A reader that lends its weights to the parts that it shares with this one."""
    head_start: bool = True
    """`caesar` only: begin with like words already matched. Otherwise only faintly so."""

    passes: str = ""
    """How much of each set of questions is in an epoch, such as `0.25,2`. Otherwise 1 of each.
    A set with 0 is held out whole."""
    check_epochs: float = 2.0
    check_learning_rate: float = 0.00015
    yes_or_no_passes: int = 0
    """How many more times the check meets each yes-or-no question. Among the other kinds, at their
    natural share, it stays at chance on them for thousands of steps."""
    checker: str = ""
    """For a network that has one: the hub name or folder of the BERT that its checker starts as."""
    check_from: str = ""
    """A reader whose trained checker takes the place of this one's."""
    turned_away: float = 0.065
    """The most of the held-out questions that have an answer on which it may abstain."""
    fitted_questions: int = 4_000
    """The most held-out questions on which the chances are fitted. With 0 they stay as they are."""

    @property
    def for_the_checker(self) -> "Recipe":
        """The second half of a run. Its weights are pretrained, so they get a gentle AdamW."""
        return replace(
            self,
            epochs=self.check_epochs,
            learning_rate=self.check_learning_rate,
            batches_an_update=1,
            muon=False,
            decay_share=1.0,
            weight_decay=0.01,
            clip_norm=1.0,
            removed_share=min(1.5 * self.removed_share, 0.9),
            retyped_share=self.retyped_share / 2,
        )

    @property
    def abstains(self) -> bool:
        return architecture(self.model.architecture).abstains


def _comparison(architecture: str) -> Recipe:
    """One size and one schedule, so that a difference in score comes from the architecture."""
    return Recipe(
        Config(architecture, hidden=64, dropout=0.1),
        epochs=1.75,
        learning_rate=0.003,
        crop_share=0.85,
        scorings=3,
    )


RECIPES = {
    "caesar-context": Recipe(
        Config("caesar_context", hidden=128, longest_answer=40, check_layers=6),
        epochs=1.0,
        batches_an_update=2,
        muon=True,
        decay_share=0.6,
        warm_up_steps=40,
        crop_share=0.88,
        scorings=1,
        scored_questions=1_500,
        retyped_share=0.3,
        removed_share=0.06,
        transformer="intfloat/e5-small-v2",
        warm_start="caesar-plus",
        checker="cross-encoder/ms-marco-MiniLM-L6-v2",
        yes_or_no_passes=2,
    ),
    "caesar": Recipe(
        Config("caesar", hidden=200),
        learning_rate=0.001,
        weight_decay=0.0,
        crop_share=0.7,
        selector="max",
        summary_length=200,
    ),
    "caesar-plus": Recipe(Config("caesar_plus", hidden=128), epochs=7.0, crop_share=0.65),
    "match-lstm": _comparison("match_lstm"),
    "dcn": _comparison("dcn"),
    "bidaf": _comparison("bidaf"),
    "mpcm": _comparison("mpcm"),
    "rasor": _comparison("rasor"),
    "reasonet": _comparison("reasonet"),
    "chunk-reader": _comparison("chunk_reader"),
    "fine-grained-gating": _comparison("fine_grained_gating"),
    "baseline": _comparison("baseline"),
}
