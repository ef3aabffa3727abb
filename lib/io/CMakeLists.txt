bioopt_sources(cell.c delimited.c lines.c output.c sheet.c sheet_read.c source.c table.c)
bioopt_sources(json.c)
