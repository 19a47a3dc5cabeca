"""The statement that computes the features of labels from the counts."""

from hexlake.base.templates import Values
from hexlake.config.feature_set import FeatureSet

LABELS_FILE = "sql/lake/counts/labels.sql"

# The values of one call of the kernel are one cell of a row, so this bounds a row's size.
_VALUES_PER_CALL = 500_000


def label_values(features: FeatureSet, covered_minutes: int = 1) -> Values:
    """A window is known if this many of its last minutes are covered."""
    return {
        "covered_minutes": covered_minutes,
        "labels_per_call": _VALUES_PER_CALL // len(features.columns),
    }
