#pragma once
#include <string>
#include <utility>
#include <vector>

namespace upgate::test {

// Lines as people paste them, each with its case's id. They hold for --case and for files.
inline const std::vector<std::pair<std::string, std::string>> pasted_cases{
    // What stands around benchdnn's arguments.
    {"OMP_NUM_THREADS=3 benchdnn --reorder --strides=6x2:6x2 1x3",
     "--reorder --strides=6x2:6x2 1x3"},
    {"(env) me@box:~/benchdnn$ A=\"b c\" ./tests/benchdnn/benchdnn --mode=P --sum 7", "--sum 7"},
    {"numactl --physcpubind=0-3,8 --membind=0 ./benchdnn --dt=bf16 --eltwise 7",
     "--eltwise --dt=bf16 7"},
    {"cd build && sudo -E env A=1 time taskset -c 2 $BENCH -v5 --sum 7", "--sum 7"},
    {"qemu-aarch64 -cpu max,sve256=on -L /usr gdb --args ./benchdnn --sum 7", "--sum 7"},
    {"PS C:\\b> .\\benchdnn.exe --sum `\n  7", "--sum 7"},
    {"C:\\b>benchdnn.exe --sum ^\r\n  7", "--sum 7"},
    {"3:FAILED (errors:1 total:7) (2 ms) __REPRO: --impl=jit --sum 7", "--sum 7"},
    {"perf,cpu,jit:avx2,,--mode=P --sum 7,0,0.25,0.5", "--sum 7"},
    {"$ A=1 \\\n> benchdnn --eltwise\\\n> --dt=bf16 \\\n> 7", "--eltwise --dt=bf16 7"},
    {"benchdnn --sum 7 2>&1 | grep -v 8 > out.txt", "--sum 7"},
    {"benchdnn --sum >out.txt 7; echo 8", "--sum 7"},
    {"upgate compare a b --threads 2 --case '--sum 7'", "--sum 7"},
    {"> **`--sum 7`**", "--sum 7"},
    {"—matmul –attr-post-ops=‘linear:−1’ 2×3:3×4n“a b”",
     "--matmul --attr-post-ops=linear:-1 2x3:3x4"},
    {"--eltwise --dt = bf16 --alg=gelu\\_erf 7", "--eltwise --dt=bf16 --alg=gelu_erf 7"},
    // Options that leave the problem as it is.
    {"--sum --skip-impl=ref,x64:gemm --global-impl=a --perf-template='%prb%, %-time%' 7",
     "--sum 7"},
    {"--engine=cpu:0 --cold-cache=all --ctx-exe=4 --sum --attr-fpmath=bf16 7", "--sum 7"},
    {"--matmul --runtime_dims_masks=0:0 --attr-acc-mode=strict --attr-fpmath=strict --oflag= "
     "2x3:3x4",
     "--matmul 2x3:3x4"},
    {"DNNL_DEFAULT_FPMATH_MODE=BF16 benchdnn --ip --dt=u8:s8:u8 ic2oc3",
     "--ip --dt=u8:s8:u8 mb2ic2oc3"},
    {"--eltwise --dt=bf16 --reset 7", "--eltwise 7"},
    {"--rnn --tag=tnc:any:tnc --l=2 --t=3 sic4", "--rnn l2t3mb2sic4slc4dhc4dic4"},
    // The spellings of other releases.
    {"--ip --attr-scales=src:common:0.5*+wei:per_oc:2* --attr-zero-points=src:common:1*_dst:3* "
     "ic2oc3",
     "--ip --attr-scales=src:common:0.5+wei:per_oc --attr-zero-points=src:common:1+dst:common:3 "
     "mb2ic2oc3"},
    {"--matmul --attr-scales=src:0:2:f32+wei:2:f32 2x3:3x4",
     "--matmul --attr-scales=src:common:2+wei:per_oc 2x3:3x4"},
    {"--ip --cfg=u8s8f32 --attr-oscale=per_oc:0.5 ic2oc3",
     "--ip --dt=u8:s8:f32 --attr-scales=wei:per_oc mb2ic2oc3"},
    {"--reorder --attr-oscale=common:2* 7", "--reorder --attr-scales=src:common:2 7"},
    {"--pool --cfg=s8f32 ic2iw4kw2", "--pool --dt=s8:f32 mb2ic2iw4ow3kw2pw0"},
    {"--ip --attr-post-ops=\"'sum:2:f32;brelu:6;tanh:0:0:3;hardswish;'\" ic2oc3",
     "--ip --attr-post-ops=sum:2+clip:0:6+tanh+linear:3+hardswish:0.16666667:0.5 mb2ic2oc3"},
    {"--conv --attr-post-ops=dw_k3s2p1:f32 ic2ih4oc3kh1",
     "--conv --attr-post-ops=dw:k3s2p1:f32 mb2ic2ih4oc3oh4kh1ph0"},
    {"--matmul --attr=\"oscale=common:2;zero_points=src:1_dst:2;post_ops='sum;gelu'\" mb5m2n4k3",
     "--matmul --attr-scales=wei:common:2 --attr-zero-points=src:common:1+dst:common:2 "
     "--attr-post-ops=sum+gelu_tanh 5x2x3:5x3x4"},
    {"--softmax --dt=bf16 --tag=ba --mb=5 2x3", "--softmax --sdt=bf16 --ddt=bf16 --stag=ba 5x3"},
    {"--eltwise --alg=brelu --alpha=6 --inplace=1 7",
     "--eltwise --alg=clip --beta=6 --inplace=true 7"},
    {"--lnorm --flags=GS 2x3", "--lnorm --flags=GCH 2x3"}};

}  // namespace upgate::test
