// The one LAPACK routine in use. A plain C++ build links it (linked_lapack.cpp); a host that
// brings its own LAPACK, as Python does with SciPy's, defines this function instead.
#pragma once

namespace mixsim {

using Dstemr = void(char* jobz, char* range, int* n, double* d, double* e, double* vl, double* vu,
                    int* il, int* iu, int* m, double* w, double* z, int* ldz, int* nzc, int* isuppz,
                    int* tryrac, double* work, int* lwork, int* iwork, int* liwork, int* info);

Dstemr* lapack_dstemr();

}  // namespace mixsim
