from sklearn.linear_model import LogisticRegression


def logistic_regression(penalty: float = 1.0) -> LogisticRegression:
    """scikit-learn 1.10 takes the L2 penalty as `alpha`, and deprecates its inverse, `C`."""
    learner = LogisticRegression(max_iter=1000)
    return learner.set_params(**{"alpha": penalty} if "alpha" in learner.get_params() else {"C": 1 / penalty})
