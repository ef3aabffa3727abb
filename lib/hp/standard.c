#include "hp/standard.h"

#include "core/memory.h"
#include "core/text.h"

#include <bioopt/hp.h>

static const standard_chain chains[] = {
    /* Table 2 of the paper on Q-learning with a full state space. Proven by enumeration. */
    {"paper01", LATTICE_SQUARE, -2, true, "HP2H2PH"},
    {"paper02", LATTICE_SQUARE, -4, true, "HPH3PH2PH"},
    {"paper03", LATTICE_SQUARE, -4, true, "HP2HP4HP2HP"},
    {"paper04", LATTICE_SQUARE, -6, true, "H2PHP2HPHPH2PH"},
    {"paper05", LATTICE_SQUARE, -7, true, "HPH9PH2"},
    {"paper06", LATTICE_SQUARE, -7, true, "H3P2H5PH3"},
    {"paper07", LATTICE_SQUARE, -7, true, "H5P2H4PH2"},
    {"paper08", LATTICE_SQUARE, -6, true, "HPH2P3H7"},
    {"paper09", LATTICE_SQUARE, -6, true, "H3PH2P3H2PH2"},
    {"paper10", LATTICE_SQUARE, -4, true, "H2PH5P5H"},
    {"paper11", LATTICE_SQUARE, -6, true, "H2P2H3PHP2HPH"},
    {"paper12", LATTICE_SQUARE, -5, true, "H3P4HPH2PH2"},
    {"paper13", LATTICE_SQUARE, -9, true, "HPHP2H2PHP2HPH2P2HPH"},
    {"paper14", LATTICE_SQUARE, -10, true, "H3P2HPHPHP2HPHPHP2H"},
    {"paper15", LATTICE_SQUARE, -12, true, "H5PH2PH4P2H6"},
    {"paper16", LATTICE_SQUARE, -9, true, "PHP2HPH3PHP2HPH3P2H"},
    /* Kou, Oh and Wong 2006; Zhang, Kou and Liu 2007. Proven by enumeration, or by the core bound.
     */
    {"2D20", LATTICE_SQUARE, -9, true, "HPHP2H2PHP2HPH2P2HPH"},
    {"2D24", LATTICE_SQUARE, -9, true, "H2P2HP2HP2HP2HP2HP2HP2H2"},
    {"2D25", LATTICE_SQUARE, -8, true, "P2HP2H2P4H2P4H2P4H2"},
    {"2D36", LATTICE_SQUARE, -14, true, "P3H2P2H2P5H7P2H2P4H2P2HP2"},
    {"2D48", LATTICE_SQUARE, -23, true, "P2HP2H2P2H2P5H10P6H2P2H2P2HP2H5"},
    {"2D50", LATTICE_SQUARE, -21, false, "H2PHPHPHPH4PHP3HP3HP4HP3HP3HPH4PHPHPHPH2"},
    {"2D60", LATTICE_SQUARE, -36, false, "P2H3PH8P3H10PHP3H12P4H6PH2PHP"},
    {"2D64", LATTICE_SQUARE, -42, false, "H12PHPHP2H2P2H2P2HP2H2P2H2P2HP2H2P2H2P2HPHPH12"},
    {"2D85", LATTICE_SQUARE, -53, true, "H4P4H12P6H12P3H12P3H12P3HP2H2P2H2P2HPH"},
    {"2D100a", LATTICE_SQUARE, -48, false,
     "P6HPH2P5H3PH5PH2P4H2P2H2PH5PH10PH2PH7P11H7P2HPH3P6HPH2"},
    {"2D100b", LATTICE_SQUARE, -50, false,
     "P3H2P2H4P2H3PH2PH2PH4P8H6P2H6P9HPH2PH11P2H3PH2PHP2HPH3P6H3"},
    /* The Harvard chains of Yue et al. 1995, reported exact by the construction of cores. */
    {"3D48.1", LATTICE_CUBIC, -32, true, "HPH2P2H4PH3P2H2P2HPH3PHPH2P2H2P3HP8H2"},
    {"3D48.2", LATTICE_CUBIC, -34, true, "H4PH2PH5P2HP2H2P2HP6HP2HP3HP2H2P2H3PH"},
    {"3D48.3", LATTICE_CUBIC, -34, true, "PHPH2PH6P2HPHP2HPH2PHPHP3HP2H2P2H2P2HPHP2HP"},
    {"3D48.4", LATTICE_CUBIC, -33, true, "PHPH2P2HPH3P2H2PH2P3H5P2HPH2PHPHP4HP2HPHP"},
    {"3D48.5", LATTICE_CUBIC, -32, true, "P2HP3HPH4P2H4PH2PH3P2HPHPHP2HP6H2PH2PH"},
    {"3D48.6", LATTICE_CUBIC, -32, true, "H3P3H2PHPH2PH2PH2PHP7HPHP2HP3HP2H6PH"},
    {"3D48.7", LATTICE_CUBIC, -32, true, "PHP4HPH3PHPH4PH2PH2P3HPHP3H3P2H2P2H2P3H"},
    {"3D48.8", LATTICE_CUBIC, -31, true, "PH2PH3PH4P2H3P6HPH2P2H2PHP3H2PHPHPH2P3"},
    {"3D48.9", LATTICE_CUBIC, -34, true, "PHPHP4HPHPHP2HPH6P2H3PHP2HPH2P2HPH3P4H"},
    {"3D48.10", LATTICE_CUBIC, -33, true, "PH2P6H2P3H3PHP2HPH2P2HP2HP2H2P2H7P2H2"},
    /* Zhang, Kou and Liu 2007; Wuest and Landau 2012. 3D64 and 3D67 are reported exact (Yue and
     * Dill 1995), and 3D88 meets the core bound. */
    {"3D58", LATTICE_CUBIC, -44, false, "PHPH3PH3P2H2PHPH2PH3PHPHPH2P2H3P2HPHP4HP2HP2H2P2HP2H"},
    {"3D64", LATTICE_CUBIC, -56, true,
     "PH2PH2PH3P2HPHP2HPHP2H3PH2PH2P2H2PH2PH3P2HPHP2HPHP2H3PH2PH2P"},
    {"3D67", LATTICE_CUBIC, -56, true,
     "PHPH2PH2PHP2H3P3HPH2PH2PHP2H3P3HPH2PH2PHP2H3P3HPH2PH2PHP2H3P"},
    {"3D88", LATTICE_CUBIC, -72, true,
     "PHPH2PH2PHP2H2P2HP2HP2HP2HP2HP2H2P2H3P2H3P2H3P2H3P2HPH2PH2PHP2HP2HP2H2P2HP2HP2H2P2HP"},
    {"3D103", LATTICE_CUBIC, -58, false,
     "P2H2P5H2P2H2PHP2HP7HP3H2PH2P6HP2HPHP2HP5H3P4H2PH2P5H2P4H4PHP8H5P2HP2"},
    {"3D124", LATTICE_CUBIC, -75, false,
     "P3H3PHP4HP5H2P4H2P2H2P4HP4HP2HP2H2P3H2PHPH3P4H3P6H2P2HP2HPHP2HP7HP2H3P4HP3H5P4H2PHPHPHPH"},
    {"3D136", LATTICE_CUBIC, -83, false,
     "HP5HP4HPH2PH2P4HPH3P4HPHPH4P11HP2HP3HPH2P3H2P2HP2HPHPHP8HP3H6P3H2P2H3P3H2PH5P9HP4HPHP4"},
    /* The square lattice's chains, as papers on reinforcement learning fold them in space. */
    {"3Dum20", LATTICE_CUBIC, -11, false, "HPHP2H2PHP2HPH2P2HPH"},
    {"3Dum24", LATTICE_CUBIC, -13, false, "H2P2HP2HP2HP2HP2HP2HP2H2"},
    {"3Dum25", LATTICE_CUBIC, -9, false, "P2HP2H2P4H2P4H2P4H2"},
    {"3Dum36", LATTICE_CUBIC, -18, false, "P3H2P2H2P5H7P2H2P4H2P2HP2"},
    {"3Dum48", LATTICE_CUBIC, -31, false, "P2HP2H2P2H2P5H10P6H2P2H2P2HP2H5"},
    {"3Dum50", LATTICE_CUBIC, -34, false, "H2PHPHPHPH4PHP3HP3HP4HP3HP3HPH4PHPHPHPH2"},
    {"3Dum60", LATTICE_CUBIC, -55, false, "P2H3PH8P3H10PHP3H12P4H6PH2PHP"},
    {"3Dum64", LATTICE_CUBIC, -59, false, "H12PHPHP2H2P2H2P2HP2H2P2H2P2HP2H2P2H2P2HPHPH12"},
};

bioopt_status standard_chain_find(const char *name, const standard_chain **found)
{
    const standard_chain *nearest = chains;
    for (const standard_chain *chain = chains; chain < chains + LENGTH(chains); chain++) {
        if (text_same_name(name, chain->name)) {
            *found = chain;
            return BIOOPT_OK;
        }
        if (text_distance(name, chain->name) < text_distance(name, nearest->name)) {
            nearest = chain;
        }
    }
    return FAIL(BIOOPT_ERROR_INPUT, "no standard HP chain is called '%s'; the nearest name is %s",
                name, nearest->name);
}

bioopt_status bioopt_hp_standard_name(size_t index, const char **name)
{
    REQUIRE(name);
    *name = index < LENGTH(chains) ? chains[index].name : NULL;
    return BIOOPT_OK;
}
