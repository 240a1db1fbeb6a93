#include "kernels/registry.hpp"

// Resizes the spatial dimensions, by the nearest neighbour or by linear interpolation.
namespace upgate::kernels::primitives::resampling {
#ifndef UPGATE_BINDING

// The weight of source position `from` in destination position `to`, along one axis.
Estimate share_of(bool nearest, std::int64_t from, std::int64_t sources, std::int64_t to,
                  std::int64_t destinations) {
  const auto last = static_cast<double>(sources - 1);
  const auto centre =
      (static_cast<double>(to) + 0.5) * (last + 1) / static_cast<double>(destinations);
  const double distance = std::abs(std::clamp(centre - 0.5, 0., last) - static_cast<double>(from));
  // The library computes the centre in f32, so halfway between two positions it may take either.
  const double rounding = 4 * f32_step * (centre + 1);
  if (distance > (nearest ? 0.5 : 1) + rounding) return {};
  if (!nearest) return {1 - distance, rounding};
  return between(distance < 0.5 - rounding ? 1 : 0, 1);
}

// Sums the elements of `other`, each times its weight in the element at `index`.
Estimate resampled(const cases::Problem& problem, const Input& other, const Dims& index) {
  const auto &sources = problem.sources[0].dims, &destinations = problem.destination.dims;
  const bool nearest = problem.algorithm == "resampling_nearest";
  const bool backward = problem.backward();
  std::vector<std::pair<std::int64_t, Estimate>> parts{
      {index[0] * other.stride(0) + index[1] * other.stride(1), {1}}};
  for (std::size_t axis = 2; axis < index.size(); ++axis) {
    decltype(parts) finer;
    for (std::int64_t at = 0; at < other.dims()[axis]; ++at) {
      const auto share = share_of(nearest, backward ? index[axis] : at, sources[axis],
                                  backward ? at : index[axis], destinations[axis]);
      if (share.value == 0 && share.error == 0) continue;
      for (const auto& [offset, before] : parts)
        finer.emplace_back(offset + at * other.stride(axis), before * share);
    }
    parts = std::move(finer);
  }
  Sum sum;
  for (const auto& [offset, share] : parts) sum.add(share * Estimate{other[offset]});
  return sum.total();
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto& other = inputs[problem.backward() ? "diff_dst" : "src"];
  const auto cost = std::accumulate(other.dims().begin() + 2, other.dims().end(), 32.);
  return {{problem.backward() ? "diff_src" : "dst",
           {[&](const Dims& index) { return resampled(problem, other, index); }, 2 * cost}}};
}

const Primitive record{add_wide_source, expect};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::either_way(p, dnnl_resampling_forward_primitive_desc_create,
                         dnnl_resampling_backward_primitive_desc_create, p.algorithm(), nullptr,
                         p.flowing("src"), p.flowing("dst"));
}

#endif
}  // namespace upgate::kernels::primitives::resampling
