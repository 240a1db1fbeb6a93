#pragma once
#include "core/workload.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {

// Four calls and 4 ms.
inline constexpr auto small_log =
    "loading the model\n"
    "onednn_verbose,v1,info,oneDNN v3.7.2 (commit N/A)\n"
    "onednn_verbose,v1,primitive,create:cache_miss,cpu,reorder,jit:uni,undef,src:f32::blocked:ab::"
    "f0 dst:f32::blocked:ba::f0,,,3x3,9\n"
    "onednn_verbose,v1,primitive,exec,cpu,convolution,jit:avx2,forward_inference,src:f32:a:blocked:"
    "abcd::f0 wei:f32:a:blocked:Acdb8a::f0 bia:undef::undef::: "
    "dst:f32:a:blocked:aBcd8b::f0,attr-scratchpad:user "
    "attr-post-ops:sum+eltwise_relu,alg:convolution_direct,mb1_ic3oc16_ih17oh17kh3sh1dh0ph1_"
    "iw17ow17kw3sw1dw0pw1,1.25\n"
    "onednn_verbose,v1,primitive,exec,cpu,eltwise,jit:avx2,forward_inference,data:f32::blocked:ab::"
    "f0,,alg:eltwise_clip alpha:-1 beta:6,12x345,0.75\n"
    "onednn_verbose,v1,primitive,exec,cpu,reorder,jit:uni,undef,src:f32::blocked:abcd::f0 "
    "dst:f32:p:blocked:Acdb40a::f0,,,24x5x3x3,1.25\n"
    "onednn_verbose,v1,primitive,exec,cpu,eltwise,jit:avx2,forward_inference,data:f32::blocked:ab::"
    "f0,,alg:eltwise_clip alpha:-1 beta:6,12x345,0.75\n";

inline const std::vector<std::string> small_contents{
    "1 --conv --dir=FWD_I --attr-post-ops=sum+relu mb1ic3ih17oc16oh17kh3ph1",
    "2 --eltwise --dir=FWD_I --alg=clip --alpha=-1 --beta=6 12x345",
    "1 --reorder --stag=abcd --dtag=Acdb40a 24x5x3x3"};

// The calls of each case, and then of each reason.
inline std::vector<std::string> contents(const core::Workload& workload) {
  std::vector<std::string> lines;
  for (const auto& use : uses_of(workload))
    lines.push_back(std::to_string(use.calls) + " " + use.case_id);
  for (const auto& skipped : workload.facts.skipped)
    lines.push_back(std::to_string(skipped.calls) + " " + skipped.reason);
  return lines;
}

// The kind of each reason. It must be the kind that stored JSON gives back from the reason alone.
inline std::vector<core::SkipKind> skip_kinds(const core::Workload& workload) {
  std::vector<core::SkipKind> kinds;
  for (const auto& skipped : workload.facts.skipped) {
    EXPECT_EQ(core::skip_kind_of_stored(skipped.reason), skipped.kind) << skipped.reason;
    kinds.push_back(skipped.kind);
  }
  return kinds;
}

}  // namespace upgate::test
