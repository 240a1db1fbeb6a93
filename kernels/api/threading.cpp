#include "kernels/api/threading.hpp"

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <sstream>
#include <utility>
#include <vector>

#if defined(UPGATE_HAS_dnnl_threadpool_interop_stream_create) && \
    DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_THREADPOOL
#define UPGATE_POOL
#include <dnnl_threadpool_iface.hpp>
#include <eigen3/unsupported/Eigen/CXX11/ThreadPool>
UPGATE_MAY_LACK(threadpool_interop_set_max_concurrency)
#endif
#ifdef UPGATE_TBB
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>
#endif

namespace upgate::kernels {
namespace {

#if defined(UPGATE_POOL) || defined(UPGATE_TBB)

int wanted_threads() {
  const char* count = std::getenv("OMP_NUM_THREADS");
  return count == nullptr ? 1 : std::stoi(count);
}

// Without OMP_PLACES, as in a check, no thread is pinned.
void pin_thread(int number) {
  const char* variable = std::getenv("OMP_PLACES");
  std::string places = variable == nullptr ? "" : variable;
  std::ranges::replace_if(places, [](char c) { return c < '0' || c > '9'; }, ' ');
  std::istringstream numbers(places);
  const std::vector<int> cpus(std::istream_iterator<int>(numbers), {});
  if (cpus.empty()) return;
  cpu_set_t own{};
  CPU_SET(cpus[number % cpus.size()], &own);
  sched_setaffinity(0, sizeof own, &own);
}

#endif
#ifdef UPGATE_POOL

// Eigen's pool, as TensorFlow has. The caller is one of the threads, as it is in OpenMP.
class Pool final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  [[nodiscard]] int get_num_threads() const override { return threads_; }
  [[nodiscard]] bool get_in_parallel() const override { return is_in_parallel; }
  [[nodiscard]] std::uint64_t get_flags() const override { return 0; }
  // Only later releases have this, so it cannot say `override`.
  void wait() {}  // NOLINT(modernize-use-override)

  void parallel_for(int count, const std::function<void(int, int)>& work) override {
    const auto share = [&](int number) {
      const bool was_in_parallel = std::exchange(is_in_parallel, true);
      work(number, count);
      is_in_parallel = was_in_parallel;
    };
    if (!others_ || is_in_parallel || count < 2) {
      for (int number = 0; number < count; ++number) share(number);
      return;
    }
    Eigen::Barrier barrier(count - 1);
    for (int number = 1; number < count; ++number) {
      others_->Schedule([&, number] {
        share(number);
        barrier.Notify();
      });
    }
    share(0);
    barrier.Wait();
  }

 private:
  struct Pinning : Eigen::StlThreadEnvironment {
    EnvThread* CreateThread(const std::function<void()>& work) {
      return StlThreadEnvironment::CreateThread([work, number = ++created] {
        pin_thread(number);
        work();
      });
    }
    int created = 0;
  };
  using Threads = Eigen::ThreadPoolTempl<Pinning>;

  static inline thread_local bool is_in_parallel = false;
  int threads_ = wanted_threads();
  std::unique_ptr<Threads> others_ = threads_ > 1 ? std::make_unique<Threads>(threads_ - 1)
                                                  : nullptr;
};

Pool& pool() {
  static Pool only;
  return only;
}

#elif defined(UPGATE_TBB)

struct Pinner : tbb::task_scheduler_observer {
  Pinner() { observe(); }
  ~Pinner() override { observe(false); }
  void on_scheduler_entry(bool /*is_worker*/) override {
    pin_thread(tbb::this_task_arena::current_thread_index());
  }
};

#endif

}  // namespace

Threading start_threads([[maybe_unused]] const std::string& libraries) {
#ifdef UPGATE_POOL
  join_threading();
  const int threads = pool().get_num_threads();
  pin_thread(0);
  return {"threadpool", threads};
#elif defined(UPGATE_TBB)
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                         wanted_threads());
  // TBB counts the CPUs here, before the first thread is pinned to one of them.
  const int threads = std::min(wanted_threads(), tbb::this_task_arena::max_concurrency());
  static const Pinner pinner;
  return {"tbb", threads};
#elif defined(DNNL_RUNTIME_THREADPOOL) && DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_THREADPOOL
  return {"threadpool"};  // the first releases took a pool through an API that is gone
#else
  // The TBB from before oneTBB starts a thread for each CPU that the process may use.
  if (cpu_set_t cpus{}; libraries.find("libtbb") != std::string::npos &&
                        sched_getaffinity(0, sizeof cpus, &cpus) == 0)
    return {"tbb", CPU_COUNT(&cpus)};
  void* function = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
  if (function == nullptr) return {"sequential"};
  return {"omp", reinterpret_cast<int (*)()>(function)()};
#endif
}

void join_threading() {
#ifdef UPGATE_POOL
  // A primitive plans its work when it is created, before it sees any pool.
  if (exists(::dnnl_threadpool_interop_set_max_concurrency))
    check(::dnnl_threadpool_interop_set_max_concurrency(wanted_threads()), "setting the threads");
#endif
}

#ifdef UPGATE_HAS_dnnl_primitive_execute
dnnl_stream_t stream() {
  thread_local dnnl_stream_t own = nullptr;
  if (own != nullptr) return own;
#ifdef UPGATE_POOL
  dnnl::threadpool_interop::threadpool_iface* threads = &pool();
  check(dnnl_threadpool_interop_stream_create(&own, engine(), threads), "creating the stream");
#else
  check(dnnl_stream_create(&own, engine(), dnnl_stream_default_flags), "creating the stream");
#endif
  return own;
}
#endif

}  // namespace upgate::kernels
