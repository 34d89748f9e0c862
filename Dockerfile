# CAESAR as a public demo. docs/deploy.md has the commands.
FROM python:3.11-slim

# cpu or cuda. The PyTorch on PyPI brings CUDA with it, which takes several GB.
ARG DEVICE=cpu
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /app
COPY constraints.txt requirements.txt ./
RUN if [ "$DEVICE" != cuda ]; then \
        pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch; \
    fi \
    && pip install --constraint constraints.txt --requirement requirements.txt

# Hugging Face Spaces runs a container as user 1000, and looks for it on port 7860.
RUN useradd --create-home --uid 1000 caesar && install --directory --owner caesar --mode 700 /data
COPY . .
USER caesar

ENV CAESAR_DATA_DIR=/data CAESAR_EXPIRE_HOURS=24 STREAMLIT_SERVER_HEADLESS=true
EXPOSE 7860
ENTRYPOINT ["python", "-m", "caesar", "app", "--host", "0.0.0.0", "--port", "7860"]
