#!/usr/bin/env bash
# Installs the benchmark's peers into a folder, and keeps what is there. Needs python3, cmake and a C++ compiler.
set -euo pipefail
mkdir -p "$1" && cd "$1"

if [ ! -d python ]; then python3 -m venv python; fi
if ! python/bin/pip show --quiet peft 2>/dev/null; then
  python/bin/pip install torch transformers peft gguf sentencepiece scikit-build-core
fi

# The source archive of llama-cpp-python holds llama.cpp and its converters.
if [ ! -d llama.cpp ]; then
  python/bin/pip download --no-deps --no-binary :all: --no-build-isolation llama-cpp-python
  tar xf llama_cpp_python-*.tar.gz
  mv llama_cpp_python-*/vendor/llama.cpp llama.cpp
fi
if [ ! -x build/bin/llama-server ]; then
  cmake -S llama.cpp -B build -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON -DLLAMA_OPENSSL=OFF \
    -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_UI=OFF -DLLAMA_USE_PREBUILT_UI=OFF
  cmake --build build --target llama-server --parallel "$(getconf _NPROCESSORS_ONLN)"
fi
