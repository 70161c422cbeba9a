"""What an estimator says about itself. This is the one place that reads it, however the method was named."""

import inspect
import sys
from typing import Any, Literal, NamedTuple, Self, get_args

Takes = Literal["features", "images", "rebuilt-images"]


class Declarations(NamedTuple):
    """How an estimator is to be run. Each field is an attribute that it may have."""

    takes: Takes = "features"
    vectors: bool = False  # it takes images, but can do with plain vectors
    own_pca: bool = False  # it reduces its input itself, to `n_components` axes
    has_classify: bool = False  # `classify` gives the labels of `predict`, with gaps and abstentions

    @property
    def needs_images(self) -> bool:
        return self.takes != "features" and not self.vectors

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """Read them from a class or an object."""
        first = receiver(estimator)
        takes = getattr(first, "takes", "features")
        if not isinstance(takes, str) or takes not in get_args(Takes):
            raise ValueError(f"takes must be one of {', '.join(get_args(Takes))}; not {takes!r}")
        vectors, own_pca = (getattr(first, name, False) is True for name in ("vectors", "own_pca"))
        return cls(takes, vectors, own_pca, _has_classify(last_step(estimator)))  # type: ignore[arg-type]


class Description(NamedTuple):
    """All that is read of an estimator before it runs."""

    headings: dict[str, str]  # its `label`, `description` and `note`, which a subclass does not inherit
    candidates: Any  # the grid that its tuned twin chooses among, or None
    declarations: Declarations

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """Read it from a class or an object."""
        kind = _class_of(estimator)
        own = {key: value for key, value in vars(kind).items() if isinstance(value, str)}
        headings: dict[str, str] = {key: own[key] for key in ("label", "description", "note") if key in own}
        return cls(headings, getattr(kind, "candidates", None), Declarations.of(estimator))


def is_built_in(estimator: Any) -> bool:
    """Whether its class is one of our methods, and no subclass of one."""
    kind = _class_of(estimator)
    return "name" in vars(kind) and kind.__module__.startswith(f"{__package__}.")


def last_step(estimator: Any) -> Any:
    """Return the classifier at the end of a plain Pipeline, or else the estimator itself."""
    return last_step(estimator.steps[-1][1]) if is_plain_pipeline(estimator) else estimator


def is_plain_pipeline(estimator: Any) -> bool:
    """A subclass is not one, since it may predict in its own way."""
    return type(estimator) is _loaded("sklearn.pipeline", "Pipeline")


def receiver(estimator: Any) -> Any:
    """Return what first gets X. A Pipeline and a parameter search pass it on as it is."""
    if hasattr(estimator, "takes"):
        return estimator
    if isinstance(estimator, _loaded("sklearn.pipeline", "Pipeline")):
        return receiver(estimator.steps[0][1])
    if isinstance(estimator, _loaded("sklearn.model_selection._search", "BaseSearchCV")):
        return receiver(estimator.estimator)
    return estimator


def _has_classify(estimator: Any) -> bool:
    """A subclass with a `predict` of its own must declare it anew, or that `predict` would be skipped."""
    for owner in (estimator, *_class_of(estimator).__mro__):
        fields = getattr(owner, "__dict__", {})
        if "has_classify" in fields or "predict" in fields:
            return fields.get("has_classify") is True
    return False


def _class_of(estimator: Any) -> type:
    return estimator if inspect.isclass(estimator) else type(estimator)


def _loaded(module: str, name: str) -> Any:
    """Return that class if it has been imported, and else no class. Importing scikit-learn is slow."""
    return getattr(sys.modules.get(module), name, ())
