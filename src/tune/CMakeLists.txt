vrs_add_module(tune SOURCES candidate.c frame.c propose.c report_html.c report_json.c report_text.c savings.c tune.c
                    USES vrs_compare vrs_player vrs_report)
