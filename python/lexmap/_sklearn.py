"""scikit-learn's base classes if it is installed, and otherwise plain ones."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:

    class Estimator:
        def __sklearn_tags__(self) -> Any: ...

    class NotFitted(ValueError, AttributeError): ...

else:
    try:
        from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
        from sklearn.exceptions import NotFittedError as NotFitted

        class Estimator(RegressorMixin, TransformerMixin, BaseEstimator):
            pass

    except ImportError:
        Estimator = object

        class NotFitted(ValueError, AttributeError):
            pass
