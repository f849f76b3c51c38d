// Beginners' races, each at a marked line. test_openmp.py expects them all from one run.
#include <stdio.h>

enum { n = 1000, many = 3000000 };
int a[n], b[n], grid[100][100], along[many];

static void missing_reduction(void) {
  static int sum = 0;
#pragma omp parallel for
  for (int i = 0; i < many; ++i) sum += along[i] & 1;  // sum
}

static void shared_temporary(void) {
  static int twice;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 8; ++i) a[i] = twice = 2 * i;  // twice
}

static void shared_inner_index(void) {
  static int j;
#pragma omp parallel for
  for (int i = 0; i < 8; ++i) for (j = 0; j < 2; ++j) grid[i][j] = 0;  // j
}

static void dependence_in_a_long_loop(void) {
#pragma omp parallel for
  for (int i = 1; i < many; ++i) along[i] = along[i - 1] + 1;  // along[i]
}

static void nowait(void) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; ++i) b[i] = i;  // b[i]
#pragma omp single
    printf("once %d\n", b[0] * 0);  // reads b[i]
  }
}

static void two_tasks(void) {
  static int last = 0;
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 2; ++i) {
#pragma omp task
    last = i;  // last
  }
}

static void missing_taskwait(void) {
  static int answer = 0;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
    answer = 42;  // answer
    b[0] = answer;  // reads answer
  }
}

static void taskloop(void) {
  static int count = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskloop
  for (int i = 0; i < n; ++i) count++;  // count
}

int main(void) {
  dependence_in_a_long_loop();
  missing_reduction();
  shared_temporary();
  shared_inner_index();
  nowait();
  two_tasks();
  missing_taskwait();
  taskloop();
}
