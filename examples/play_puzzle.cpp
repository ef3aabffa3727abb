// The library from C++: handles in std::unique_ptr, and statuses as exceptions.
//
//     c++ play_puzzle.cpp $(pkg-config --cflags --libs bioopt) -o play_puzzle
#include <bioopt/bioopt.h>

#include <iostream>
#include <memory>
#include <stdexcept>

static void check(bioopt_status status)
{
    if (status != BIOOPT_OK) {
        throw std::runtime_error(bioopt_last_error());
    }
}

// Calls a function whose last argument receives a new handle, and takes ownership of that.
template <typename Handle, typename Create, typename... Arguments>
static std::unique_ptr<Handle, void (*)(Handle *)> own(void (*destroy)(Handle *), Create create,
                                                       Arguments... arguments)
{
    Handle *handle = nullptr;
    check(create(arguments..., &handle));
    return {handle, destroy};
}

int main()
try {
    const auto env = own(bioopt_env_destroy, bioopt_puzzle_standard, "6x5", nullptr);
    const auto options = own(bioopt_options_destroy, bioopt_learn_options_create);
    check(bioopt_options_set(options.get(), "learner", "beam"));

    const auto run = own(bioopt_run_destroy, bioopt_learn_start, env.get(), nullptr, options.get());
    check(bioopt_run_finish(run.get()));
    const auto lesson = own(bioopt_lesson_destroy, bioopt_learn_result, run.get());
    const auto best = own(bioopt_episode_destroy, bioopt_lesson_best, lesson.get());

    double score = 0;
    size_t gaps = 0;
    check(bioopt_episode_state(best.get(), &score, nullptr, nullptr));
    check(bioopt_puzzle_solution(best.get(), nullptr, &gaps));
    std::cout << "score " << score << " with " << gaps << " gaps\n";
} catch (const std::exception &failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
