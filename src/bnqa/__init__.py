"""Build, check and benchmark Bangla question-answering data."""

import os

# Nothing phones home. Libraries read these as they are imported, so they are set before any is.
os.environ.update(
    DVC_NO_ANALYTICS="1",
    GRADIO_ANALYTICS_ENABLED="False",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    MLFLOW_DISABLE_TELEMETRY="true",
)
# PyTorch's threads wait for each other by spinning, which is ten times slower on a machine with other work.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
