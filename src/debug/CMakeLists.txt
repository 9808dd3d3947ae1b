vrs_add_module(debug
  SOURCES check.c compare_profiles.c decision.c explain_pixel.c explain_rate.c findings.c fragment_json.c
          fragment_text.c measured.c text.c values.c
  USES vrs_diff vrs_measure vrs_player vrs_profile m)
