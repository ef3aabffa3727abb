/* All of libbioopt. bioopt/core.h gives the rules that every function follows. */
#ifndef BIOOPT_BIOOPT_H
#define BIOOPT_BIOOPT_H

#include <bioopt/aligner.h>
#include <bioopt/alignment.h>
#include <bioopt/assembler.h>
#include <bioopt/assembly.h>
#include <bioopt/batch.h>
#include <bioopt/builder.h>
#include <bioopt/clone.h>
#include <bioopt/contigs.h>
#include <bioopt/core.h>
#include <bioopt/count.h>
#include <bioopt/env.h>
#include <bioopt/fold.h>
#include <bioopt/gecko.h>
#include <bioopt/hp.h>
#include <bioopt/learn.h>
#include <bioopt/matrix.h>
#include <bioopt/model.h>
#include <bioopt/options.h>
#include <bioopt/order.h>
#include <bioopt/output.h>
#include <bioopt/play.h>
#include <bioopt/puzzle.h>
#include <bioopt/puzzles.h>
#include <bioopt/run.h>
#include <bioopt/sheet.h>

#endif
