bioopt_sources(bam.c cell.c delimited.c fastx.c headings.c files.c journal.c lines.c output.c reads.c
               sheet.c sheet_read.c sheet_report.c source.c table.c)
bioopt_sources(json.c json_objects.c)
bioopt_sources(paper_matrix.c)
bioopt_sources(alignment/clustal.c alignment/fasta.c alignment/file.c alignment/formats.c
               alignment/labels.c alignment/rows.c alignment/stockholm_read.c
               alignment/stockholm_write.c)
