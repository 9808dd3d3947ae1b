vrs_add_module(debug
  SOURCES check.c compare_profiles.c decision.c explain_pixel.c explain_rate.c findings.c fragment_json.c
          fragment_text.c measured.c text.c
  USES vrs_measure vrs_player vrs_profile m)
