from sklearn.linear_model import LogisticRegression


def logistic_regression(penalty: float = 1.0) -> LogisticRegression:
    """`penalty` is the strength of the L2 regularisation."""
    return LogisticRegression(C=1 / penalty, max_iter=1000)
