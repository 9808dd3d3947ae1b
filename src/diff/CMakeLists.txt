vrs_add_module(diff SOURCES alternatives.c blocks.c bounds.c causes.c classes.c comparison.c decisions.c
                            depth_ties.c deviations.c diff.c evidence.c
                            faults.c freedoms.c gaps.c heat.c judge.c lines.c measured.c measured_causes.c neighbours.c origins.c plane.c
                            ranks.c regions.c report.c report_html.c report_json.c report_junit.c report_text.c report_values.c revealing.c store_log.c
                            store_part.c stores.c structure.c subpass_inputs.c survey.c tilers.c vanishing.c verdict.c
                    USES vrs_measure vrs_player vrs_image vrs_shader vrs_png vrs_report m)
