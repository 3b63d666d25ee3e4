name: millrace
channels: [conda-forge, nodefaults]
dependencies:
  # Build
  - gxx=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  # Libraries
  - cli11=2.7
  - cpp-httplib=0.43
  - indicators=2.3
  - libadbc-driver-manager=1.10
  - libarrow=25.0
  - libcurl=8.23
  - libduckdb=1.5.1
  - libparquet=25.0
  - libpq=18
  - libsodium=1.0
  - libutf8proc=2.11
  - libuuid=2.42
  - nlohmann_json=3.12
  - openssl=3.6
  - re2=2025.11
  - simdjson=4.6
  - sqlite=3.53
  - tzdata>=2026c  # Not capped: old zone rules put rows on the wrong day.
  - yaml-cpp=0.8
  - zstd=1.5
  # Tests; Python runs the outside tools that Millrace is compared with.
  - curl=8.23
  - gtest=1.17
  - postgresql=18
  - python=3.12
  - rapidcheck=2023.4
  - wget=1.25
  # Lint
  - clang=22.1
  - clang-tools=22.1
  - jq=1.8
  - mypy=1.20
  - ruff=0.16
  - shellcheck=0.11
