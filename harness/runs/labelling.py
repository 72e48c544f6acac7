"""Labelling a user's own pairs with any model."""

from collections.abc import Sequence

from harness.data.catalogue import Catalogue
from harness.data.split import Pair
from harness.files import digest
from harness.models.protocol import Predictions
from harness.models.registry import ModelSpec
from harness.runs.execute import fit, predict
from harness.runs.plan import plan
from harness.runs.settings import Settings
from harness.runs.store import Store
from harness.runs.training import Target, load_training


def label_pairs(
    model: ModelSpec, pairs: Sequence[Pair], settings: Settings, catalogue: Catalogue
) -> Predictions:
    """A model that learns is trained as `evaluate` would train it, and shares its stored work."""
    first = plan(model, settings, None, catalogue)[0]
    target = Target("", 0, "", digest(pairs), pairs)
    training = load_training(first, [target], settings.limit, catalogue)
    store = Store(training, catalogue.locations)
    with store.exclusive():
        return predict(fit(training, store.folder, catalogue.locations), training, target)
