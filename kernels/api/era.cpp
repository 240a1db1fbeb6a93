#include "kernels/api/era.hpp"

#if UPGATE_ERA == 3
#include "kernels/api/era3.hpp"
#elif UPGATE_ERA == 2
#include "kernels/api/era2.hpp"
#elif UPGATE_ERA == 1
#include "kernels/api/era1.hpp"
#else
#include "kernels/api/era0.hpp"
#endif
