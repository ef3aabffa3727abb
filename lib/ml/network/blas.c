/* The one place that calls OpenBLAS. It is opened by name, because loading it takes longer than
 * many a whole command that has no use for it. */
#include "ml/network/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <string.h>

bioopt_status blas_open(blas *library)
{
    void *handle = dlopen(OPENBLAS_SONAME, RTLD_LAZY | RTLD_NODELETE);
    void *address = handle ? dlsym(handle, "cblas_sgemm") : NULL;
    if (!address) {
        return FAIL(BIOOPT_ERROR_FILE, "cannot load OpenBLAS: %s", dlerror());
    }
    memcpy(&library->sgemm, &address, sizeof address);
    dlclose(handle);
    return BIOOPT_OK;
}

void blas_multiply(const blas *library, size_t rows, size_t inner, size_t columns, factor a,
                   factor b, product_mode mode, float *out)
{
    __typeof__(cblas_sgemm) *sgemm = (__typeof__(cblas_sgemm) *)library->sgemm;
    sgemm(CblasRowMajor, a.transposed ? CblasTrans : CblasNoTrans,
          b.transposed ? CblasTrans : CblasNoTrans, (int)rows, (int)columns, (int)inner, 1,
          a.values, (int)(a.transposed ? rows : inner), b.values,
          (int)(b.transposed ? inner : columns), mode == PRODUCT_ADD ? 1 : 0, out, (int)columns);
}
