#include "kernels/era.hpp"

#if UPGATE_ERA == 3
#include "kernels/eras/era3.hpp"
#elif UPGATE_ERA == 2
#include "kernels/eras/era2.hpp"
#elif UPGATE_ERA == 1
#include "kernels/eras/era1.hpp"
#else
#include "kernels/eras/era0.hpp"
#endif
