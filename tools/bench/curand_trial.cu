// cuRAND's Philox4x32-10. For the stores alone, cudaMemset.
#include <curand.h>

#include "cuda_memory.hpp"

namespace bench {
namespace {

void require_random(curandStatus_t status) {
  if (status != CURAND_STATUS_SUCCESS) throw std::runtime_error("cuRAND: error " + std::to_string(status));
}

class CurandTrial : public PeerFill<> {
 public:
  explicit CurandTrial(const Problem& problem) : PeerFill(problem), out_(problem.bytes()) {
    require_random(curandCreateGenerator(&generator_, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  }
  ~CurandTrial() override { curandDestroyGenerator(generator_); }

  double time() override {
    require(cudaDeviceSynchronize());
    return milliseconds_of([&] {
      require_random(run(out_.data<void>(), problem_.size));
      require(cudaDeviceSynchronize());
    });
  }

  Words result() override { return out_.download(problem_.bytes()); }

 private:
  curandStatus_t run(void* out, std::size_t size) const {
    switch (problem_.operation) {
      case Operation::random_words:
        return curandGenerate(generator_, static_cast<unsigned*>(out), size);
      case Operation::uniform:
        return curandGenerateUniform(generator_, static_cast<float*>(out), size);
      case Operation::normal:
        return problem_.element == Element::f64
                   ? curandGenerateNormalDouble(generator_, static_cast<double*>(out), size, 0, 1)
                   : curandGenerateNormal(generator_, static_cast<float*>(out), size, 0, 1);
      default:
        require(cudaMemset(out, 0, problem_.bytes()));
        return CURAND_STATUS_SUCCESS;
    }
  }

  DeviceMemory out_;
  curandGenerator_t generator_ = nullptr;
};

}  // namespace

std::unique_ptr<Trial> curand_trial(const Problem& problem) {
  return problem.fills() ? std::make_unique<CurandTrial>(problem) : nullptr;
}

}  // namespace bench
