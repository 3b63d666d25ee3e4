millrace_library(sources PUBLIC http PRIVATE re2::re2 simdjson::simdjson)
millrace_embed(sources meta_ads_catalogue ${CMAKE_CURRENT_SOURCE_DIR}/meta_ads/catalogue.json)
millrace_embed(sources meta_ads_presets ${CMAKE_CURRENT_SOURCE_DIR}/meta_ads/presets.json)
