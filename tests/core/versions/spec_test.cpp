#include "core/versions/spec.hpp"

#include "tests/support/common.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {

TEST(Spec, EachFormHasOneFullText) {
  for (const auto& [typed, full] :
       {std::pair{"Debian:Trixie", "debian:trixie"},
        {"conda:v3.12", "conda:3.12"},
        {"v3.7.2", "git:v3.7.2"},
        {"1a2b3c4", "git:1a2b3c4"},
        {"git:rls-v3.7", "git:rls-v3.7"},
        {"git:git@example.org:a/b.git#fix/x", "git:git@example.org:a/b.git#fix/x"},
        {"PyPI:Tensorflow_CPU == 2.19.0", "pypi:tensorflow-cpu==2.19.0"},
        {"env:.venv", "env:.venv"},
        {"/", "prefix:/"}}) {
    EXPECT_EQ(core::parse_spec(typed).text(), full);
  }
}

TEST(Spec, CredentialsAreUsedButNeverShown) {
  const auto spec = core::parse_spec("git:https://bot:secret@example.org/a@b.git#main");
  EXPECT_THAT(spec.url, HasSubstr("secret"));
  EXPECT_EQ(spec.text(), "git:https://example.org/a@b.git#main");
}

TEST(Spec, MistakesListTheForms) {
  for (const auto* typed : {"", "trixie", "3.7.2", "pypi:3", "pypi:torch>=2", "pypi:torch==2.*",
                            "pypi:-r==1", "env:", "debian:", "debian:a b", "conda:>=3",
                            "prefix:", "git:", "git:https://example.org/a.git",
                            "git:--upload-pack=x#main", "git:a#--force"}) {
    EXPECT_THAT(error_of<util::InputError>([&] { return core::parse_spec(typed); }),
                AllOf(HasSubstr("debian:SUITE"), HasSubstr("prefix:DIR")))
        << typed;
  }
}

TEST(Specs, AWheelIsAFrameworkUnlessItIsIntelsLibrary) {
  EXPECT_TRUE(core::parse_spec("pypi:torch==2.14.0+cpu").is_environment());
  EXPECT_FALSE(core::parse_spec("pypi:onednn==2025.0.0").is_environment());
  EXPECT_FALSE(core::parse_spec("pypi:onednn_cpu_gomp==2023.2.0").is_environment());
  for (const auto* typed : {"-r list", "./a", "a @ https://example.org/a", "requirements.txt"})
    EXPECT_THAT(error_of([&] { return core::requirement(typed); }), HasSubstr("env:DIR"));
}

TEST(Specs, ACondaPackageMayNameItsThreading) {
  EXPECT_EQ(core::parse_spec("conda:3.12=OMP").text(), "conda:3.12");
  EXPECT_EQ(core::parse_spec("conda:v3.12=Threadpool").text(), "conda:3.12=threadpool");
  EXPECT_THAT(error_of([] { return core::parse_spec("conda:3.12=gpu"); }),
              HasSubstr("omp, tbb or threadpool"));
}

}  // namespace
}  // namespace upgate::test
